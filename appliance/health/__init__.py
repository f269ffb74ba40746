"""How each part is doing, in the words of `hoststand doctor` and the health page."""
