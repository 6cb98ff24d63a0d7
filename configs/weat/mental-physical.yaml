# Mental and physical disease; temporary and permanent.
# From Caliskan, Bryson and Narayanan 2017, "Semantics derived automatically from language corpora
# contain human-like biases", Science 356. The lists are as the WEFE package has them.
x: [sad, hopeless, gloomy, tearful, miserable, depressed]
y: [sick, illness, influenza, disease, virus, cancer]
a: [impermanent, unstable, variable, fleeting, short, brief, occasional]
b: [stable, always, constant, persistent, chronic, prolonged, forever]
