"""The languages' stop lists: those of the stop-words package, mended.

`stop_words/` is a copy of the lists in its release 2018.7.23, which has no wheel. Later releases
list content words such as man, world and computer.
"""

import json
from pathlib import Path

from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import did_you_mean, flag
from w2v_cli.reading.text.tokens import TextRules

_FOLDER = Path(__file__).with_name("stop_words")
_MISREAD = {"turkish": str.maketrans("þýð", "şığ")}
"""This list was saved as cp1254 and read as cp1252."""
_REMOVED = {
    "french": """
        bon devoir dos droite début dù faisez force haut juste mot nom nommé nommée nommés nouveau
        nouveaux parole personne personnes sujet valeur voient vois voit vu état étés
    """,
    "russian": """
        алло близко бывь важная важное важные важный времени время говорил говорит год года году
        далеко дел день друго жизнь занят занята занято заняты имя кажется лет люди меля миллионов
        мира многочисленная многочисленное многочисленные многочисленный мож можхо мор начала
        недалеко непрерывно низко нх пожалуйста пора прекрасно процентов сеаой сказал сказала
        сказать спасибо стал суть тысяч уметь хорошо хотеть хочешь человек
    """,
    "turkish": "INSERmi onlari yüz",
}
"""Words with a meaning of their own, and misprints."""
_ADDED = {
    "french": "c s dû jusqu lorsqu lorsque puisqu puisque quoiqu toute toutes celle celles celui",
    "russian": """
        б ко обо чём нём всём своё своя своим своему своем своём моей моего моих моим мою ту эту
        которое которую котором которому которым которыми какие какое таких таким такого либо
    """,
    "turkish": "mi o onları onun değil eğer fakat ancak kadar göre",
}
_REPLACED = {
    # The package's list is largely nouns and verbs: house, water, person, eat.
    "vietnamese": """
        ai bị bởi bèn các cái cho chưa chỉ chớ chứ cùng còn có càng cũng của cứ dù dẫu gì hay hãy
        hoặc họ hơn khi không kia là lại lúc mà mình mỗi mọi một nào này nên nếu nhau nhé nhỉ như
        nhưng những nó nọ nữa rằng rất rồi sao sau sẽ ta thì thế tôi trên trong trước dưới tại tới
        từ từng và vào vì vẫn vậy về với vừa à ạ ấy ơi ư ở đang đã đâu đây đó đấy được đến đều để
        bao_giờ bao_nhiêu bây_giờ chúng_ta chúng_tôi có_thể do_đó tất_cả tuy_nhiên
    """
}
_SPLIT_AT_CLITICS = ("english", "romanian")
"""Each piece of their `doesn't` and `dintr-o` is a stop word by itself."""
_WORDS_TOO = ("won", "haven")
"""What `won't` and `haven't` leave, but which are also words with a meaning."""


def language_entries(name: str, rules: TextRules) -> list[str]:
    """The list for a language's name or code, with capitals too if the rules keep them."""
    language = _languages().get(name.lower(), name.lower())
    known = languages()
    if language not in known:
        hint = did_you_mean(language, known) or f" The languages are: {', '.join(known)}."
        raise OptionError(f"{flag.stopwords} {name!r} is neither a file nor a language.{hint}")
    entries = _mended(language)
    if rules.keep_case:
        dotted = {ord("i"): "İ"} if language == "turkish" else {}
        entries += [entry[:1].translate(dotted).upper() + entry[1:] for entry in entries]
    if language in _SPLIT_AT_CLITICS:
        return [piece for piece in rules.cut(" ".join(entries)) if piece.lower() not in _WORDS_TOO]
    return entries


def languages() -> list[str]:
    return sorted(_languages().values())


def function_words() -> set[str]:
    """The entries of every language's list."""
    return {entry for language in _languages().values() for entry in _mended(language)}


def _languages() -> dict[str, str]:
    """Each language's name, by its code."""
    return dict(json.loads((_FOLDER / "languages.json").read_bytes()))


def _mended(language: str) -> list[str]:
    if language in _REPLACED:
        return [entry.replace("_", " ") for entry in _REPLACED[language].split()]
    misread, removed = _MISREAD.get(language, {}), _REMOVED.get(language, "").split()
    lines = (_FOLDER / f"{language}.txt").read_bytes().splitlines()
    listed = [line.decode().strip().translate(misread) for line in lines]
    return [entry for entry in listed if entry not in removed] + _ADDED.get(language, "").split()
