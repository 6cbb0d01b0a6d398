"""The same shop, where a visitor can order without an account."""

from settings import *

OSCAR_ALLOW_ANON_CHECKOUT = True
