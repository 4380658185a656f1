"""The static site: how it is built, and the Sphinx extensions that shape its pages."""

from linbook.startup import start_quickly

start_quickly()  # each of a build's processes imports this first
