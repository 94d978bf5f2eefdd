import os
import sys

# Container images often turn bytecode off. Each worker and each child would then compile all that it imports anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
