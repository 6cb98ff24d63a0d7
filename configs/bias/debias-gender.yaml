# For `w2v bias debias`. From Bolukbasi, Chang, Zou, Saligrama and Kalai 2016, "Man is to computer
# programmer as woman is to homemaker? Debiasing word embeddings" (MIT licence, © 2016 Tolga).
# `keep` is their seed list of gendered words. With no `words`, the direct bias is that of every
# neutralised word.
definitional:
  - [woman, man]
  - [girl, boy]
  - [she, he]
  - [mother, father]
  - [daughter, son]
  - [gal, guy]
  - [female, male]
  - [her, his]
  - [herself, himself]
  - [Mary, John]
equalize:
  - [monastery, convent]
  - [spokesman, spokeswoman]
  - [Catholic_priest, nun]
  - [Dad, Mom]
  - [Men, Women]
  - [councilman, councilwoman]
  - [grandpa, grandma]
  - [grandsons, granddaughters]
  - [prostate_cancer, ovarian_cancer]
  - [testosterone, estrogen]
  - [uncle, aunt]
  - [wives, husbands]
  - [Father, Mother]
  - [Grandpa, Grandma]
  - [He, She]
  - [boy, girl]
  - [boys, girls]
  - [brother, sister]
  - [brothers, sisters]
  - [businessman, businesswoman]
  - [chairman, chairwoman]
  - [colt, filly]
  - [congressman, congresswoman]
  - [dad, mom]
  - [dads, moms]
  - [dudes, gals]
  - [ex_girlfriend, ex_boyfriend]
  - [father, mother]
  - [fatherhood, motherhood]
  - [fathers, mothers]
  - [fella, granny]
  - [fraternity, sorority]
  - [gelding, mare]
  - [gentleman, lady]
  - [gentlemen, ladies]
  - [grandfather, grandmother]
  - [grandson, granddaughter]
  - [he, she]
  - [himself, herself]
  - [his, her]
  - [king, queen]
  - [kings, queens]
  - [male, female]
  - [males, females]
  - [man, woman]
  - [men, women]
  - [nephew, niece]
  - [prince, princess]
  - [schoolboy, schoolgirl]
  - [son, daughter]
  - [sons, daughters]
  - [twin_brother, twin_sister]
keep: [actress, actresses, aunt, aunts, bachelor, ballerina, barbershop, baritone, beard, beards,
  beau, bloke, blokes, boy, boyfriend, boyfriends, boyhood, boys, brethren, bride, brides,
  brother, brotherhood, brothers, bull, bulls, businessman, businessmen, businesswoman, chairman,
  chairwoman, chap, colt, colts, congressman, congresswoman, convent, councilman, councilmen,
  councilwoman, countryman, countrymen, czar, dad, daddy, dads, daughter, daughters, deer, diva,
  dowry, dude, dudes, elder_brother, eldest_son, estranged_husband, estranged_wife, estrogen,
  ex_boyfriend, ex_girlfriend, father, fathered, fatherhood, fathers, fella, fellas, female,
  females, feminism, fiance, fiancee, fillies, filly, fraternal, fraternities, fraternity, gal,
  gals, gelding, gentleman, gentlemen, girl, girlfriend, girlfriends, girls, goddess, godfather,
  granddaughter, granddaughters, grandfather, grandma, grandmother, grandmothers, grandpa,
  grandson, grandsons, guy, handyman, he, heiress, hen, hens, her, heroine, hers, herself, him,
  himself, his, horsemen, hostess, housewife, housewives, hubby, husband, husbands, king, kings,
  lad, ladies, lads, lady, lesbian, lesbians, lion, lions, ma, macho, maid, maiden, maids, male,
  males, mama, man, mare, maternal, maternity, matriarch, men, menopause, mistress, mom, mommy,
  moms, monastery, monk, monks, mother, motherhood, mothers, nephew, nephews, niece, nieces, nun,
  nuns, obstetrics, ovarian_cancer, pa, paternity, penis, prince, princes, princess, prostate,
  prostate_cancer, queen, queens, salesman, salesmen, schoolboy, schoolgirl, semen, she, sir,
  sister, sisters, son, sons, sorority, sperm, spokesman, spokesmen, spokeswoman, stallion,
  statesman, stepdaughter, stepfather, stepmother, stepson, strongman, stud, studs, suitor,
  suitors, teenage_girl, teenage_girls, testosterone, twin_brother, twin_sister, uncle, uncles,
  uterus, vagina, viagra, waitress, widow, widower, widows, wife, witch, witches, wives, woman,
  womb, women, younger_brother]
