"""Stands for python-dotenv, in a checkout whose .env file holds a key."""

import os


def load_dotenv():
    os.environ["OPENAI_API_KEY"] = "from-a-file"
