"""One crow's voice on X, overseen from a nest. A stranger's words reach only a card, and a turn that has no tools."""
