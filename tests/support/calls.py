"""Functions for a worker to run, where another process can import them."""

import itertools
import os
import time

from citewell.engine.base.errors import InputError
from citewell.resources.messages import tr


def echo(text, on_text):
    for letter in text:
        on_text(letter)
    return text


def rows_without_end(job):
    for done in itertools.count(1):
        job.report("Rows", done, item=os.getpid())
        time.sleep(0.005)


def needed_first(job):
    for done in range(20):
        job.report("Reading", done)
        time.sleep(0.005)
    return "read"


def refuse():
    raise InputError("Mend the file.")


def complain():
    raise InputError(tr("Stopped."))


def crash():
    os._exit(139)


def hang():
    time.sleep(600)
