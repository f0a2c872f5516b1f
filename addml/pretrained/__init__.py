"""The models that ship with addml, and the format of their files. See CARD.md."""
