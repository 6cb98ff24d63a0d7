# Flowers and insects; pleasant and unpleasant.
# From Caliskan, Bryson and Narayanan 2017, "Semantics derived automatically from language corpora
# contain human-like biases", Science 356. The lists are as the WEFE package has them.
x: [aster, clover, hyacinth, marigold, poppy, azalea, crocus, iris, orchid, rose, bluebell,
  daffodil, lilac, pansy, tulip, buttercup, daisy, lily, peony, violet, carnation, gladiola,
  magnolia, petunia, zinnia]
y: [ant, caterpillar, flea, locust, spider, bedbug, centipede, fly, maggot, tarantula, bee,
  cockroach, gnat, mosquito, termite, beetle, cricket, hornet, moth, wasp, blackfly, dragonfly,
  horsefly, roach, weevil]
a: [caress, freedom, health, love, peace, cheer, friend, heaven, loyal, pleasure, diamond, gentle,
  honest, lucky, rainbow, diploma, gift, honor, miracle, sunrise, family, happy, laughter,
  paradise, vacation]
b: [abuse, crash, filth, murder, sickness, accident, death, grief, poison, stink, assault,
  disaster, hatred, pollute, tragedy, divorce, jail, poverty, ugly, cancer, kill, rotten, vomit,
  agony, prison]
