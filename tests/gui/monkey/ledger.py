"""Noticing lost work."""

from engine.workflow.editing import keeping_cutoffs, keeping_positive


def as_for(new, old, settings):
    """How a file is read is no work that could be lost. Nor is a model's tick against a column that one file lacks."""

    def ticked(model):
        table = new.prepared.combined
        unseen = (name for name in table.names if not old.prepared.combined.find(name))
        return model.but(ignored=(*filter(table.find, model.ignored), *unseen))

    if new.prepared and old.prepared and (tree := settings.tree):
        settings = settings.but(tree=ticked(tree).but(kept=tuple(map(ticked, tree.kept))))
    if new.prepared and old.prepared and settings.logistic:
        settings = settings.but(logistic=ticked(settings.logistic))
    return settings.but(reading=new.settings.reading)


class Ledger:
    """Its own account of the user's work, which takes no notice of what the window calls unsaved."""

    def __init__(self, state):
        self.state, self.lost, self.discarding, self.typed = state, [], False, None
        self.last = self.before = self.first = None  # the analysis on show, the one before, and as it was opened
        self.saved = []
        state.changed.connect(self.changed)
        state.opened.connect(self.opened)
        state.message_changed.connect(self.told)

    def changed(self):
        analysis = self.state.analysis
        if self.last is None or analysis is not self.last:
            self.before, self.last = self.last, analysis
        if any(cost == self.typed for *_, cost in self.state.settings.costs.cells):
            self.typed = None

    def told(self, message):
        if message and message.text.message.startswith("Saved as"):
            self.saved.append(self.last.settings)

    def opened(self):
        new = self.state.analysis
        if self.before and self.is_work(self.before):
            rows = [source.content for source in self.before.inputs.sources if source.path is None]
            handed_on = keeping_cutoffs(keeping_positive(self.before), self.before)
            same = new.settings in (as_for(new, self.before, one) for one in (self.before.settings, handed_on))
            if same and set(rows) <= {source.content for source in new.inputs.sources}:
                self.first, self.saved = None, []  # handed on, and still to be saved
                return
            self.lost.append(self.before.settings)
        from_file = self.state.saved_file or all(source.path for source in new.inputs.sources)
        self.first, self.saved = new if from_file else None, []

    def leave(self):
        if self.is_work(self.last):
            self.lost.append(self.last.settings)

    def is_work(self, analysis):
        untouched = self.first and self.first.settings == analysis.settings
        return not (self.discarding or untouched or analysis.settings in self.saved[-1:])
