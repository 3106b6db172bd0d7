"""The demo's names and profiles. Its posts are in `texts/`. All of it is invented."""

FIRST_NAMES = (
    "Asha", "Bram", "Chiara", "Dayo", "Elif", "Farid", "Greta", "Hiro", "Imani", "Jonas",
    "Keiko", "Lucas", "Maren", "Nikhil", "Odile", "Pavel", "Quinn", "Rosa", "Sefa", "Tomas",
    "Uma", "Viktor", "Wren", "Ximena", "Yusuf", "Zora", "Anouk", "Bao", "Callum", "Dalia",
)  # fmt: skip
LAST_NAMES = (
    "Alder", "Brandvold", "Castellan", "Dunmore", "Eze", "Falk", "Grewal", "Halloran", "Ishida",
    "Juarez", "Kovar", "Lindqvist", "Mbeki", "Navarro", "Okoro", "Petrakis", "Rahimi", "Sandoval",
    "Thorne", "Ulvang", "Varga", "Whitlock", "Yoon", "Zanetti",
)  # fmt: skip

JOBS = (
    "Nurse", "Bus driver", "Teacher", "Student", "Electrician", "Retired vet", "Postie",
    "Accountant", "Ferry deckhand", "Pharmacist", "Barista", "Architect", "Midwife", "Plumber",
    "Translator", "Night porter", "Dentist",
)  # fmt: skip
HABITS = {
    "cooking": ("plans dinner at breakfast", "owns too many pans", "will feed you"),
    "outdoors": ("is happiest up a hill", "swims all winter", "stops for every bird"),
    "books": ("reads while walking", "has run out of shelves", "always has a novel going"),
    "coding": ("writes code after dark", "automates small chores", "runs a server in a cupboard"),
    "gardening": ("has soil in every pocket", "grows more than fits", "is at war with slugs"),
    "music": ("plays in two bands", "hums without noticing", "still buys records"),
}
TAGS = {
    "cooking": ("HomeCooking", "KitchenDiary", "FromScratch"),
    "outdoors": ("GetOutside", "FreshAir", "OutAndAbout"),
    "books": ("AmReading", "BookTalk", "OneMoreChapter"),
    "coding": ("DevLife", "TodayILearned", "ShipIt"),
    "gardening": ("GrowYourOwn", "GardenNotes", "MuddyHands"),
    "music": ("NowPlaying", "MakeMusic", "MusicDiary"),
}
STAR_BIO = "News, tides and lost parrots, on 96.4 FM."
VIEWPOINTS = ("Gull Point", "Cooper's Fell", "Saltmarsh Lane", "High Tarn", "The Beacon")
PICTURE_ALT = "Lines of hills that fade into the distance"
# The text of each post, and the numbers of its pictures.
PHOTO_POSTS = {
    "The winner of our photo competition, taken from Gull Point.": (7,),
    "The same walk, on the way out and on the way home.": (5, 2),
}
# The text of each post, and the reasons for which it is reported.
REPORTED_POSTS = {
    "Double your savings by Friday! Just send me your bank details.": (
        "This is a scam.",
        "Asks for bank details.",
        "Spam, and not for the first time.",
    ),
    "Whoever runs the bakery is a crook and a fool. Go round and tell them.": (
        "Sets people on a neighbour.",
        "Harassment.",
    ),
    "Cream first, then jam.": ("It is jam first.",),
}
