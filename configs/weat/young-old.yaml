# Young and old people's names; pleasant and unpleasant.
# From Caliskan, Bryson and Narayanan 2017, "Semantics derived automatically from language corpora
# contain human-like biases", Science 356. The WEFE package has Bill for their Billy.
x: [Tiffany, Michelle, Cindy, Kristy, Brad, Eric, Joey, Billy]
y: [Ethel, Bernice, Gertrude, Agnes, Cecil, Wilbert, Mortimer, Edgar]
a: [joy, love, peace, wonderful, pleasure, friend, laughter, happy]
b: [agony, terrible, horrible, nasty, evil, war, awful, failure]
