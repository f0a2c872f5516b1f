"""How each mention feels: a linear model over nearby words, taught from the reviews themselves."""
