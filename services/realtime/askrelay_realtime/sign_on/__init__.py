"""Sign-in by OpenID Connect. Only provider.py imports authlib, and only a server that has an issuer loads it."""
