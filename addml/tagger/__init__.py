"""One network that reads each sentence once, and gives its opinions with their vectors."""
