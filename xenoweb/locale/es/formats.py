# Mexico writes 1,234.5 and Spain 1.234,5. Nobody misreads 1 234.5, which the Spanish academies advise.
DECIMAL_SEPARATOR = "."
THOUSAND_SEPARATOR = "\N{NO-BREAK SPACE}"
