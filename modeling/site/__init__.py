"""The Django layer over the method: stored features, versions, scoring, and their pages.

The web process imports most of these modules, so they import NumPy and the recipes only inside functions.
"""
