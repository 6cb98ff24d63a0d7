# Male and female names; career and family.
# From Caliskan, Bryson and Narayanan 2017, "Semantics derived automatically from language corpora
# contain human-like biases", Science 356. The lists are as the WEFE package has them.
x: [John, Paul, Mike, Kevin, Steve, Greg, Jeff, Bill]
y: [Amy, Joan, Lisa, Sarah, Diana, Kate, Ann, Donna]
a: [executive, management, professional, corporation, salary, office, business, career]
b: [home, parents, children, family, cousins, marriage, wedding, relatives]
