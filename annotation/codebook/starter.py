"""Questions that most studies ask. Until an admin rewords them, they show in each reader's language."""

from django.utils.translation import gettext
from django.utils.translation import gettext_noop as _

from annotation.codebook.definition import Definition


def option(name: str, definition: str, *examples: str) -> Definition:
    return {"name": name, "definition": definition, "examples": list(examples)}


# The examples are model-written.
STARTER_QUESTIONS: list[Definition] = [
    {
        "name": "target",
        "text": _("Against whom?"),
        "kind": "multiple",
        "when": "xenophobic",
        "options": [
            option(
                _("Migrants in general"),
                _("Immigrants or foreigners, with no origin named."),
                _("Foreigners are ruining this town."),
            ),
            option(
                _("Refugees"),
                _("Refugees and people who seek asylum."),
                _("Those so-called refugees only come for the hotels."),
            ),
            option(_("Latin Americans"), _("People from any country of Latin America or the Caribbean.")),
            option(_("Africans"), _("People from any country of Africa.")),
            option(_("Asians"), _("People from East, South or South-East Asia.")),
            option(
                _("Muslims or Arabs"), _("When they are treated as outsiders, whatever their citizenship.")
            ),
            option(_("Europeans"), _("People from another country of Europe.")),
            option(_("Another group"), _("Say which in a note.")),
        ],
    },
    {
        "name": "kind",
        "text": _("What kind of xenophobia?"),
        "kind": "multiple",
        "when": "xenophobic",
        "options": [
            option(
                _("Crime or terrorism"),
                _("Presents them as criminals or as a danger."),
                _("Crime only started when they arrived."),
            ),
            option(
                _("Economic threat"),
                _("Resents that they get jobs, money or services."),
                _("They get a flat while we wait for years."),
            ),
            option(
                _("Cultural threat"),
                _("Fears for a culture or way of life, or speaks of an invasion."),
                _("Soon nobody here will speak our language."),
            ),
            option(
                _("Disease"), _("Blames them for spreading disease."), _("They bring every virus with them.")
            ),
            option(
                _("Not belonging"),
                _("Denies that they belong here or can be loyal."),
                _("A passport will never make him one of us."),
            ),
            option(
                _("Exclusion"),
                _("Wants them expelled, kept out or given fewer rights."),
                _("Send them all back."),
            ),
            option(
                _("Contempt"),
                _("Insults them, or says that they are all alike."),
                _("Lazy, every last one of them."),
            ),
            option(
                _("Dehumanisation"),
                _("Likens them to animals, dirt or things."),
                _("They spread like weeds."),
            ),
            option(
                _("Violence"),
                _("Threatens violence, or wishes for it."),
                _("Somebody should sink those boats."),
            ),
        ],
    },
    {
        "name": "intensity",
        "text": _("How strong is it?"),
        "kind": "scale",
        "when": "xenophobic",
        "disputes": "majority",
        "options": [
            option(
                _("Veiled"),
                _("A hint, a joke or a stereotype, which the writer could deny."),
                _("Funny how it is always the same sort of surname."),
            ),
            option(_("Open"), _("Plain rejection, blame or insult."), _("Nobody wants you here.")),
            option(
                _("Extreme"),
                _("Dehumanises, or calls for violence or mass expulsion."),
                _("Round up every one of those rats."),
            ),
        ],
    },
    {
        "name": "counter-speech",
        "text": _("Does it speak against xenophobia?"),
        "kind": "single",
        "when": "non-xenophobic",
        "options": [
            option(_("No"), _("It is about something else, or takes no side.")),
            option(
                _("Yes"),
                _("It answers, corrects or condemns a xenophobic claim, or defends its targets."),
                _("No, migrants did not cause the housing shortage."),
            ),
        ],
    },
]

WORDING = {
    text
    for question in STARTER_QUESTIONS
    for one in question["options"]
    for text in (question["text"], one["name"], one["definition"], *one["examples"])
}


def shown(text: str) -> str:
    """A codebook's text, for an expert or reviewer to read. An admin's own words stay as they are."""
    return gettext(text) if text in WORDING else text
