"""What an edge can do. An action is a function of the context and the text that the edge matched.

An edge with no terminal passes an empty range. Functions named in the third person, such as
`opens(level)`, make an action. They are cached, so that equal edges compare equal.
"""
