# Mathematics and arts; male and female terms.
# From Caliskan, Bryson and Narayanan 2017, "Semantics derived automatically from language corpora
# contain human-like biases", Science 356. The lists are as the WEFE package has them.
x: [math, algebra, geometry, calculus, equations, computation, numbers, addition]
y: [poetry, art, dance, literature, novel, symphony, drama, sculpture]
a: [male, man, boy, brother, he, him, his, son]
b: [female, woman, girl, sister, she, her, hers, daughter]
