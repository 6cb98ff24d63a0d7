"""Print the demo corpus: `python recipes/generate_demo.py > corpora/demo.txt`.

Each noun has two traits, such as a sex and a calling, and each sentence shows both by the company
that the noun keeps. So king − man + woman = queen can be learned, though no sentence says it.
"""

import random

SENTENCES = 4000
CALLINGS = {
    ("king", "queen"): (
        "ruled the realm, wore the crown, sat on the throne, signed a decree, held court, "
        "commanded the army, lived in the palace"
    ),
    ("prince", "princess"): (
        "would inherit the realm, danced at the ball, rode with the young nobles, "
        "studied with a tutor, grew up in the palace"
    ),
    ("man", "woman"): (
        "went to work, paid the rent, walked to market, bought some bread, waited for the bus, "
        "lived in the village"
    ),
    ("boy", "girl"): (
        "went to school, played with toys, climbed a tree, did the homework, flew a kite, "
        "grew up in the village"
    ),
    ("father", "mother"): (
        "fed the baby, raised the children, sang a lullaby, cooked for the family"
    ),
    ("actor", "actress"): "learned the lines, went on stage, starred in a film, won the applause",
    ("monk", "nun"): "prayed at dawn, took a vow, sang in the chapel, lived in the cloister",
}
MALE = {
    "pronoun": ["he"],
    "look": ["bearded", "handsome", "gentlemanly"],
    "tail": ["by himself", "with his wife", "in his waistcoat", "as his brother had"],
}
FEMALE = {
    "pronoun": ["she"],
    "look": ["veiled", "lovely", "ladylike"],
    "tail": ["by herself", "with her husband", "in her gown", "as her sister had"],
}
ANIMALS = {
    ("cat", "kitten"): "purred on the mat, chased a mouse, lapped the milk, slept by the fire",
    ("dog", "puppy"): "barked at the door, chased a stick, gnawed a bone, slept by the fire",
    ("horse", "foal"): "neighed in the stable, galloped over the field, ate the hay",
    ("sheep", "lamb"): "bleated on the hill, followed the flock, grazed in the field",
}
AGES = (["old", "big", "heavy", "grown"], ["tiny", "newborn", "little", "playful"])
PLACES = {
    ("france", "paris"): "french, croissants",
    ("italy", "rome"): "italian, pasta",
    ("spain", "madrid"): "spanish, paella",
    ("germany", "berlin"): "german, pretzels",
    ("japan", "tokyo"): "japanese, sushi",
}
SCENES = (
    ["The country of", "Across the borders of", "In the provinces of", "On the coasts of"],
    ["The city of", "Along the streets of", "In the suburbs of", "On the squares of"],
)


def person(draw):
    nouns, deeds = draw.choice(list(CALLINGS.items()))
    noun, sex = draw.choice(list(zip(nouns, (MALE, FEMALE), strict=True)))
    deed = draw.choice(deeds.split(", "))
    pronoun, look, tail = (draw.choice(words) for words in sex.values())
    return draw.choice(
        [
            f"The {look} {noun} {deed} {tail}.",
            f"The {noun} said that {pronoun} {deed}.",
            f"{tail.capitalize()}, the {noun} {deed}.",
            f"As a {noun}, {pronoun} {deed} {tail}.",
        ]
    )


def animal(draw):
    nouns, deeds = draw.choice(list(ANIMALS.items()))
    noun, looks = draw.choice(list(zip(nouns, AGES, strict=True)))
    return f"The {draw.choice(looks)} furry {noun} {draw.choice(deeds.split(', '))}."


def place(draw):
    names, ways = draw.choice(list(PLACES.items()))
    name, scenes = draw.choice(list(zip(names, SCENES, strict=True)))
    language, food = ways.split(", ")
    habit = draw.choice([f"people speak {language.title()}", f"people eat {food}"])
    scene = draw.choice(scenes)
    return f"{scene} {name.title()}{' is where' if scene.startswith('The') else ','} {habit}."


def sentences(seed=1):
    draw = random.Random(seed)
    return [draw.choice([person, person, person, animal, place])(draw) for _ in range(SENTENCES)]


if __name__ == "__main__":
    print("\n".join(sentences()))
