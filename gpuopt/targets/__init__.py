"""From IR to what other tools and drivers take."""
