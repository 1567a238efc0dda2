from django import forms


class EraseForm(forms.Form):
    source_ids = forms.CharField(
        label="Ids of the posts",
        widget=forms.Textarea({"rows": 8}),
        help_text="One on each line, as in an export. Links to X, Mastodon, Bluesky and Reddit work too.",
    )
