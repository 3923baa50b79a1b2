"""What every interface needs: checks of arguments, shared keywords, and a native object's life."""
