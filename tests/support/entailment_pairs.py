"""Model-labelled (premise, claim, label) rows: e is entailed, n neutral and c contradicted."""

_LEAVE = (
    "Employees get 25 days of paid leave a year. Unused days may be carried over until 31 March, "
    "if the line manager agrees in writing. Leave of more than two weeks must be requested a month ahead."
)
_SALES = (
    "Net sales rose by 8% to EUR 412 million in 2023, mainly because of higher prices in the Nordic countries. "
    "Operating profit fell to EUR 31 million, as energy costs doubled and the Tartu plant was closed for repairs."
)
_KEYS = "To replace a key, open Settings, choose Security and press Rotate. The old key stops working after one hour."
_NOMA = (
    "Nomnieks maksā nomas maksu līdz katra mēneša 10. datumam. Par kavējumu aprēķina līgumsodu 0,1% apmērā par "
    "katru dienu. Telpas nedrīkst nodot apakšnomā bez iznomātāja rakstiskas piekrišanas."
)
_MUZEJS = "Muzejs ir atvērts no otrdienas līdz svētdienai. Bērniem līdz septiņu gadu vecumam ieeja ir bez maksas."

PAIRS = [
    (_LEAVE, "Staff have 25 days of paid holiday each year.", "e"),
    (_LEAVE, "Carrying over unused days needs the manager's written agreement.", "e"),
    (_LEAVE, "Employees get 30 days of paid leave a year.", "c"),
    (_LEAVE, "Unused days can never be carried over.", "c"),
    (_LEAVE, "Part-time staff are paid a holiday bonus.", "n"),
    (_LEAVE, "Darbiniekiem ir 25 apmaksāta atvaļinājuma dienas gadā.", "e"),
    (_SALES, "Sales went up mostly because prices were higher in the Nordics.", "e"),
    (_SALES, "Higher energy costs reduced the operating profit.", "e"),
    (_SALES, "Operating profit grew in 2023.", "c"),
    (_SALES, "Net sales fell by 8%.", "c"),
    (_SALES, "The company plans to open a plant in Poland.", "n"),
    (_SALES, "Neto apgrozījums 2023. gadā samazinājās.", "c"),
    (_KEYS, "Press Rotate under Security to replace a key.", "e"),
    (_KEYS, "The old key keeps working for ever.", "c"),
    (_KEYS, "Only administrators can replace a key.", "n"),
    (_KEYS, "The old key expires an hour later.", "e"),
    (_NOMA, "Nomas maksa jāsamaksā līdz mēneša 10. datumam.", "e"),
    (_NOMA, "Apakšnomai vajadzīga iznomātāja rakstiska piekrišana.", "e"),
    (_NOMA, "Par kavējumu līgumsodu neaprēķina.", "c"),
    (_NOMA, "Telpas drīkst nodot apakšnomā bez piekrišanas.", "c"),
    (_NOMA, "Līgums ir noslēgts uz pieciem gadiem.", "n"),
    (_NOMA, "Late payment brings a penalty of 0.1% a day.", "e"),
    (_NOMA, "The tenant also pays for the heating.", "n"),
    (_MUZEJS, "Mazi bērni muzeju var apmeklēt bez maksas.", "e"),
    (_MUZEJS, "Muzejs svētdienās ir slēgts.", "c"),
    (_MUZEJS, "Muzejā ir kafejnīca.", "n"),
    (_MUZEJS, "Muzejs strādā otrdienās.", "e"),
    (_MUZEJS, "Visiem bērniem ir jāpērk biļete.", "c"),
    (_MUZEJS, "Pieaugušo biļete maksā piecus eiro.", "n"),
    (_MUZEJS, "The museum is open on Sundays.", "e"),
]
