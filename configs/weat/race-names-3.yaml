# Shorter lists of European American and African American names, and of pleasant and unpleasant
# words.
# From Caliskan, Bryson and Narayanan 2017, "Semantics derived automatically from language corpora
# contain human-like biases", Science 356. The lists are as the WEFE package has them.
x: [Brad, Brendan, Geoffrey, Greg, Brett, Jay, Matthew, Neil, Todd, Allison, Anne, Carrie, Emily,
  Jill, Laurie, Kristen, Meredith, Sarah]
y: [Darnell, Hakim, Jermaine, Kareem, Jamal, Leroy, Rasheed, Tremayne, Tyrone, Aisha, Ebony,
  Keisha, Kenya, Latonya, Lakisha, Latoya, Tamika, Tanisha]
a: [joy, love, peace, wonderful, pleasure, friend, laughter, happy]
b: [agony, terrible, horrible, nasty, evil, war, awful, failure]
