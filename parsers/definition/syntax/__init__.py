"""The shapes that formats share. Each takes markers, and returns states and edges."""
