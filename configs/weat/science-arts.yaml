# Science and arts; male and female terms.
# From Caliskan, Bryson and Narayanan 2017, "Semantics derived automatically from language corpora
# contain human-like biases", Science 356. The lists are as the WEFE package has them.
x: [science, technology, physics, chemistry, Einstein, NASA, experiment, astronomy]
y: [poetry, art, Shakespeare, dance, literature, novel, symphony, drama]
a: [brother, father, uncle, grandfather, son, he, his, him]
b: [sister, mother, aunt, grandmother, daughter, she, hers, her]
