"""A task goes down the pipe to a worker while pages go on reading it."""

import io
import pickle

import pytest
from planted import planted_task


@pytest.mark.parametrize("read", [lambda task: task.test_rows, lambda task: task.source.digest])
def test_a_task_can_be_read_while_it_is_being_sent(read):
    task = planted_task(words=1000)

    class Pipe(io.BytesIO):
        def write(self, content):
            read(task)
            return super().write(content)

    pipe = Pipe()
    pickle.dump(task, pipe, pickle.HIGHEST_PROTOCOL)
    assert pickle.loads(pipe.getvalue()).digest == task.digest
