# For `w2v drift --toward`: an axis from unpleasant to pleasant words.
# The words are those of ../weat/flowers-insects.yaml, from Caliskan, Bryson and Narayanan 2017.
positive: [caress, freedom, health, love, peace, cheer, friend, heaven, loyal, pleasure, diamond,
  gentle, honest, lucky, rainbow, diploma, gift, honor, miracle, sunrise, family, happy, laughter,
  paradise, vacation]
negative: [abuse, crash, filth, murder, sickness, accident, death, grief, poison, stink, assault,
  disaster, hatred, pollute, tragedy, divorce, jail, poverty, ugly, cancer, kill, rotten, vomit,
  agony, prison]
