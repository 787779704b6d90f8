"""The web page's server side. This is the only package that imports gradio.

Workers import `page_tasks` and `api_calls`, so neither those nor this file may lead to Gradio.
"""
