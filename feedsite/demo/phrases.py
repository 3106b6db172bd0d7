"""The names of the demo's members and the text of their posts. All of it is invented."""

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

WORDS = {
    "place": (
        "the harbour", "the old mill", "the night market", "the botanic garden", "the north ridge",
        "the library roof", "the ferry dock", "the canal path", "the lighthouse", "the town square",
    ),
    "dish": (
        "lentil soup", "rye bread", "mushroom risotto", "plum cake", "miso ramen", "shakshuka",
        "lemon curd", "pumpkin curry", "potato gnocchi", "ginger ice cream",
    ),
    "bird": ("heron", "kingfisher", "barn owl", "woodpecker", "wren", "cormorant", "goldfinch"),
    "plant": ("basil", "fig tree", "rosemary", "monstera", "chilli plant", "lavender", "fern"),
    "craft": (
        "pottery", "bookbinding", "the cello", "film photography", "Portuguese", "woodcarving",
        "chess", "watercolour", "bouldering", "knitting",
    ),
    "thing": ("bicycle", "radio", "bookshelf", "sewing machine", "coffee grinder", "desk lamp"),
    "bug": (
        "a missing comma", "a time zone", "a stale cache", "an off-by-one", "my own clever fix",
        "a trailing space",
    ),
    "genre": ("mystery", "sea story", "biography", "space opera", "travel diary", "ghost story"),
    "day": ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"),
    "weather": ("fog", "drizzle", "first frost", "low sun", "wind", "sleet"),
    "n": tuple(str(n) for n in range(2, 13)),
}  # fmt: skip

POSTS = (
    "Walked to {place} in the {weather} and had it all to myself.",
    "Attempt number {n} at {dish}. This one is actually edible.",
    "There is a {bird} at {place} that I now think of as a colleague.",
    "My {plant} has {n} new leaves and I am telling everyone.",
    "Week {n} of learning {craft}. Still terrible, still delighted.",
    "Repaired the {thing}. Only {n} screws left over.",
    "Spent {n} hours on a bug. It was {bug}.",
    "Stayed up far too late with a {genre}. No regrets until about noon.",
    "Anyone up for {place} on {day}? I will bring {dish}.",
    "Ran {n} km past {place}. The {weather} did not help.",
    "Free to a good home: one {thing}, mostly working. Collect on {day}.",
    "Unpopular opinion: {dish} is better the next morning.",
    "Who knows a patient teacher of {craft}? Asking for my neighbours' sake.",
    "The {weather} over {place} right now. Go and look if you can.",
    "Went out for milk, came home with a {plant} and a {thing}.",
    "Our reading group picked a {genre}. We discussed {dish} for {n} minutes instead.",
    "Release is on {day}. All that stands in the way is {bug}.",
    "Waited {n} mornings to photograph a {bird}. Got an excellent picture of a branch.",
    "Found my grandmother's recipe for {dish}. It says “cook until done”.",
    "Clean-up at {place} this {day}. Gloves provided, gossip guaranteed.",
    "Does a {plant} come back from this, or should I say a few words?",
    "Swapped an old {thing} for {n} lessons in {craft}. I think we both won.",
    "Missed the last bus from {place}. Saw a {bird}, so we are even.",
    "Things I meant to do on {day}: {n}. Things I did: made {dish}.",
    "Recommend me a {genre} for a {n}-hour train ride.",
    "Today's lesson, for the next person: check for {bug} first.",
)
CAPTIONS = (
    "Caught this just before the {weather}.",
    "Got up at five for this. Worth it, I am told.",
    "Week {n} of painting the same hills. They keep moving.",
    "{day} evening, looking inland.",
    "Went looking for a {bird}. Found this instead.",
    "{n} km uphill with a flask of tea. No complaints.",
)
VIEWPOINTS = ("Gull Point", "Cooper's Fell", "Saltmarsh Lane", "High Tarn", "The Beacon")
BIOS = (
    "Learning {craft}, slowly. Usually found near {place}.",
    "Keeper of one {plant}. Will travel for {dish}.",
    "I mend things. Currently losing to a {thing}.",
    "Always halfway through a {genre}. Once saw a {bird}.",
)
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
REPLIES = (
    "This made my {day}.",
    "Same here, honestly.",
    "Pictures, please!",
    "Tell me more over {dish}?",
    "I have been meaning to try that for {n} years.",
    "Count me in, unless there is {weather}.",
    "You said that last {day} too.",
    "Let's talk about it at {place}.",
    "Ha! Been there.",
    "Saving this for later.",
)
