"""Installs engines that are compiled servers, and makes them parse the user's chunks."""
