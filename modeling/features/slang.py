"""Common slang and its plain form. Short forms that are also words or names ("ill", "UN") are left out."""

SLANG = {
    "2day": "today", "2moro": "tomorrow", "2nite": "tonight", "abt": "about", "af": "as fuck",
    "afaik": "as far as I know", "aint": "is not", "ain't": "is not", "asap": "as soon as possible",
    "b/c": "because", "b4": "before", "bc": "because", "bcoz": "because", "bcuz": "because",
    "brb": "be right back", "bs": "bullshit", "btw": "by the way", "coz": "because", "cuz": "because",
    "dat": "that", "dey": "they", "dunno": "do not know", "ffs": "for fuck's sake",
    "fyi": "for your information", "gimme": "give me", "gonna": "going to", "gotta": "got to",
    "gov't": "government", "govt": "government", "gr8": "great", "gtfo": "get the fuck out",
    "idc": "I do not care", "idgaf": "I do not give a fuck", "idk": "I do not know",
    "ikr": "I know, right", "im": "I am", "imho": "in my opinion", "imma": "I am going to",
    "imo": "in my opinion", "irl": "in real life", "jk": "just kidding", "kinda": "kind of",
    "l8r": "later", "lemme": "let me", "lil": "little", "lmao": "laughing", "lmfao": "laughing",
    "lol": "laughing", "luv": "love", "msg": "message", "ngl": "not going to lie",
    "nvm": "never mind", "omfg": "oh my god", "omg": "oh my god", "outta": "out of", "pls": "please",
    "plz": "please", "ppl": "people", "prolly": "probably", "r": "are", "rly": "really",
    "rn": "right now", "rofl": "laughing", "shld": "should", "smh": "shaking my head",
    "sorta": "sort of", "srsly": "seriously", "stfu": "shut the fuck up", "tbh": "to be honest",
    "tho": "though", "thru": "through", "thx": "thanks", "tryna": "trying to", "u": "you",
    "ur": "your", "w/": "with", "w/o": "without", "wanna": "want to", "wat": "what", "wld": "would",
    "wtf": "what the fuck", "wth": "what the hell", "y'all": "you all", "ya": "you",
    "yall": "you all", "yr": "year", "yrs": "years",
}  # fmt: skip
