"""The three-way merge of a learner's notebook, the edition it began as, and the current one."""
