"""Page one and the whole document are put together here from the features."""
