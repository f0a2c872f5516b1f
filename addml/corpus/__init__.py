"""Files to mentions: readers, sentences, phrase finding and spelling variants."""
