def brought(gesture):
    """All the text that came with a gesture besides a message's own words."""
    first = getattr(gesture, "attached", gesture.text)
    return "\n\n".join(filter(None, [first, *(file.text for file in gesture.files)]))
