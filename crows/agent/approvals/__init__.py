"""Cards that ask a person before anything leaves the room."""
