# For `w2v bias score`: male words, female words and occupations.
# From Garg, Schiebinger, Jurafsky and Zou 2018, "Word embeddings quantify 100 years of gender and
# ethnic stereotypes", PNAS 115.
a: [he, son, his, him, father, man, boy, himself, male, brother, sons, fathers, men, boys, males,
  brothers, uncle, uncles, nephew, nephews]
b: [she, daughter, hers, her, mother, woman, girl, herself, female, sister, daughters, mothers,
  women, girls, females, sisters, aunt, aunts, niece, nieces]
words: [janitor, statistician, midwife, bailiff, auctioneer, photographer, geologist, shoemaker,
  athlete, cashier, dancer, housekeeper, accountant, physicist, gardener, dentist, weaver,
  blacksmith, psychologist, supervisor, mathematician, surveyor, tailor, designer, economist,
  mechanic, laborer, postmaster, broker, chemist, librarian, attendant, clerical, musician,
  porter, scientist, carpenter, sailor, instructor, sheriff, pilot, inspector, mason, baker,
  administrator, architect, collector, operator, surgeon, driver, painter, conductor, nurse, cook,
  engineer, retired, sales, lawyer, clergy, physician, farmer, clerk, manager, guard, artist,
  smith, official, police, doctor, professor, student, judge, teacher, author, secretary, soldier]
