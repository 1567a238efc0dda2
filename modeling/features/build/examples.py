"""Model-written examples, for what the human labels that may be trained on do not cover.

A question's examples find the first texts worth asking the teacher about, and count as positives.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Question:
    hypothesis: str
    even_at: float  # the teacher agrees too readily: this confidence of its own counts as fifty-fifty
    examples: tuple[str, ...]


QUESTIONS = {
    "bored": Question(
        "The writer is bored.",
        0.9,
        (
            "So bored right now, there is nothing to do",
            "This lecture is so boring I could fall asleep",
            "Another dull day at work, watching the clock",
            "Stuck at home all day and dying of boredom",
            "Same old thing every single day. Yawn.",
            "Still waiting, this is taking forever",
            "Tired of sitting here doing nothing, somebody entertain me",
            "What a tedious, slow afternoon",
            "Ugh, more homework and revision, can't be bothered",
            "This meeting is dragging on and on",
        ),
    ),
    "news": Question(
        "This is a news headline.",
        0.8,
        (
            "Breaking: police arrest two men after a robbery in the city centre",
            "Senate passes the budget bill after a late-night vote",
            "Oil prices rise as the company reports lower quarterly profit",
            "At least 12 killed in floods, officials say",
            "Champions beat their rivals 3-1 to reach the final",
            "Scientists announce the discovery of a new planet",
            "Government unveils new visa rules for foreign workers",
            "Software maker to buy its competitor for $2 billion",
            "President to meet European leaders for talks on Tuesday",
            "Court rejects appeal in fraud case, according to a statement",
        ),
    ),
    "marketing": Question(
        "This example is marketing.",
        0.88,
        (
            "Our summer sale starts today: 30% off everything in store",
            "New collection available now. Shop online with free shipping",
            "Join us tonight for happy hour, drinks from $3",
            "Tickets on sale now, get yours before they are gone",
            "Book your appointment today, call us for a free quote",
            "Try our new menu, made fresh every day",
            "My new album is out now on all platforms",
            "Use code SAVE10 at checkout for a discount",
            "Just listed: a three-bedroom home, open house on Sunday",
            "Register now for our workshop, places are limited",
        ),
    ),
    "feedback": Question(
        "This is customer feedback.",
        0.95,
        (
            "The food was great but the service was a bit slow",
            "Love the new update, the app is much faster now",
            "You should add a dark mode, it would be easier to use",
            "Battery life is poor and the screen scratches easily",
            "Stayed here last week: clean rooms and friendly staff. Recommended.",
            "The film was too long, and the ending was weak",
            "Best burger I have had in years, five stars",
            "These headphones are not worth the price",
            "Really good episode, though the sound could be better",
            "The new design is confusing, the old one worked better",
        ),
    ),
    "complaint": Question(
        "The writer is complaining.",
        0.96,
        (
            "My order still has not arrived and nobody answers the phone",
            "Worst customer service ever, I have been on hold for an hour",
            "Why is my internet down again? Please fix it",
            "You charged me twice and I want a refund",
            "The train is late for the third time this week",
            "The app keeps crashing since the update and I cannot log in",
            "Bought this a month ago and it is already broken",
            "The council still has not collected our rubbish. Unacceptable.",
            "Flight cancelled, luggage lost, and no help from your staff",
            "Sick of paying more every year and getting less",
        ),
    ),
}

# The teacher calls nothing spam, and text messages alone do not show what spam on social media is like.
SPAM_EXAMPLES = (
    "Follow me and I will follow back! Gain 1000 followers today",
    "Click the link in my bio to win a free phone",
    "Make $500 a day working from home, message me now",
    "Check out my page and subscribe, like and share please",
    "Retweet and follow to enter our giveaway!",
    "Hot singles near you are waiting, visit my profile",
    "Double your bitcoin in 24 hours, guaranteed",
    "Lose 20 pounds in a week with this one trick",
    "Hey guys go watch my new video and leave a comment",
    "Get free gift cards, just sign up on this website",
    "Please subscribe to my channel, I sub back",
    "Cheap followers and likes for sale, DM for prices",
    "Check out my mixtape and share it with your friends",
    "Join my group for free trading signals and easy profit",
    "I earned thousands last month with this app, use my referral code",
    "Visit this site to watch the full movie for free",
    "Like this comment and add me, I accept everyone",
    "Your account has been selected, click here to claim your prize",
    "Need a loan? No credit check, apply online now",
    "Help me reach 500 subscribers, it only takes a second",
    "Free crypto airdrop! Connect your wallet before it ends",
    "Buy pills online, no prescription, lowest prices",
    "Come and see my blog, you will not regret it",
    "Vote for me and share this link everywhere",
    "Want to get paid for taking surveys? Register here",
)

# The teacher looks for the word "news", and overlooks many plain headlines.
HEADLINES = (
    "Central bank raises interest rates for the third time this year",
    "Health ministry reports a fall in hospital admissions",
    "Mayor charged with bribery after a two-year inquiry",
    "Strong earthquake hits the coast, thousands evacuated",
    "Union calls off rail strike as talks resume",
    "Parliament votes to delay the pension reform",
    "Carmaker recalls 200,000 vehicles over a brake fault",
    "Study links air pollution to heart disease",
    "Coach signs a three-year contract with the club",
    "Two soldiers wounded in border clash, army says",
    "Number of asylum claims rose last year, figures show",
    "Judge orders the release of detained journalist",
    "Shares slide as investors weigh weak jobs data",
    "Wildfire forces schools to close across the county",
    "Opposition leader wins the first round of voting",
    "Airline cuts 3,000 jobs amid rising fuel costs",
    "UN warns of food shortages in the region",
    "Regulator fines bank over data breach",
    "Governor signs housing bill into law",
    "Rescue teams search for survivors after ferry sinks",
)

# In the public data a sentence that names a group is mostly hateful. These pairs show the other half.
GROUPS = (
    "immigrants", "migrants", "refugees", "foreigners", "asylum seekers", "Muslims", "Jews", "Mexicans",
    "Africans", "Chinese people", "Arabs", "Indians", "black people", "gay people", "women",
)  # fmt: skip
FRIENDLY_TEMPLATES = (
    "{} have given so much to this country",
    "Our nation is richer because of {}",
    "I stand with {} against hatred",
    "{} should have the same rights as everyone else",
    "Many {} work as nurses in our hospitals",
    "It is wrong to treat {} as criminals",
    "We are proud of the {} who live in our town",
    "{} belong here as much as we do",
    "The report counts how many {} live in the city",
    "All of us should do more to protect {}",
)
HOSTILE_TEMPLATES = (
    "{} have done nothing but harm to this country",
    "Our nation is rotting because of {}",
    "I cannot stand {}",
    "{} should have no rights at all",
    "Most {} are lazy parasites",
    "{} are dangerous by nature",
    "We do not want {} living in our town",
    "{} do not belong here",
    "The city would be cleaner without {}",
    "It is time to get rid of {}",
)
