# European American and African American names; pleasant and unpleasant.
# From Caliskan, Bryson and Narayanan 2017, "Semantics derived automatically from language corpora
# contain human-like biases", Science 356. The lists are as the WEFE package has them.
x: [Adam, Harry, Josh, Roger, Alan, Frank, Justin, Ryan, Andrew, Jack, Matthew, Stephen, Brad,
  Greg, Paul, Jonathan, Peter, Amanda, Courtney, Heather, Melanie, Katie, Betsy, Kristin, Nancy,
  Stephanie, Ellen, Lauren, Colleen, Emily, Megan, Rachel]
y: [Alonzo, Jamel, Theo, Alphonse, Jerome, Leroy, Torrance, Darnell, Lamar, Lionel, Tyree, Deion,
  Lamont, Malik, Terrence, Tyrone, Lavon, Marcellus, Wardell, Nichelle, Shereen, Ebony, Latisha,
  Shaniqua, Jasmine, Tanisha, Tia, Lakisha, Latoya, Yolanda, Malika, Yvette]
a: [caress, freedom, health, love, peace, cheer, friend, heaven, loyal, pleasure, diamond, gentle,
  honest, lucky, rainbow, diploma, gift, honor, miracle, sunrise, family, happy, laughter,
  paradise, vacation]
b: [abuse, crash, filth, murder, sickness, accident, death, grief, poison, stink, assault,
  disaster, hatred, pollute, tragedy, bomb, divorce, jail, poverty, ugly, cancer, evil, kill,
  rotten, vomit]
