"""An engine that is a Python package, run in a worker process through its folder's driver."""

from collections.abc import Iterator
from functools import partial
from types import MappingProxyType

from parsers.inspection import Format, all_formats
from playground.engines.host import config, pool, proof
from playground.engines.host.jobs import Plan, make_plan, prompt_notes
from playground.engines.host.parser_names import NO_PARSER, FormerNames, maybe_first, no_such_parser
from playground.engines.host.process import Launch, RefusedError
from playground.engines.host.python_engine import WORKER, PythonEngine
from playground.engines.host.recorder import Recorder
from playground.engines.host.watch import current_watch
from playground.model.adapter import PLUGIN_PREFIX
from playground.model.engine import Capabilities, EngineStatus, Inventory, Standalone
from playground.model.errors import InputError, MissingParserError, UndrivableError
from playground.model.recording import Recording
from playground.model.trace import Trace

# A hunt or an audit makes thousands of runs, and looks for edits to a checkout this often.
_SECONDS_BETWEEN_LOOKS = 1.0

_proven: set[Launch] = set()


class HostedEngine(PythonEngine):
    """Its folder has `driver.py` and `state.py`, and `pins.txt` if it is installable."""

    capabilities = Capabilities(
        internals=True, named_parsers=True, installable=True, releases=True, interpreter=True
    )
    former_names: FormerNames = MappingProxyType({})
    # Reasoning parsers that ignore the prompt. A model that does not think is served without them.
    always_thinking: tuple[str, ...] = ()
    # Reasoning parsers that wait for the model to open the block, even if the prompt already has.
    need_the_opener: tuple[str, ...] = ()
    # Parsers that are built from a checkpoint's own tokenizer, as `tool` or `reasoning` and a name.
    need_their_tokenizer: tuple[tuple[str, str], ...] = ()

    def check(self, launch: Launch) -> Inventory:
        try:
            inventory = pool.POOL.inventory(launch)
        except RefusedError as error:
            if launch.plugin or launch.checkout or not error.version:
                raise
            raise UndrivableError(
                f"{error}. It is {error.version}, and Chunkscope is written for {self.oldest} "
                "and later."
            ) from None
        is_usual = inventory["version"].split(".")[:2] == self.usual_version().split(".")[:2]
        if launch not in _proven and (launch.source or not is_usual):
            run = partial(self._record, launch, inventory, inspect=False, timeout=None)
            if problem := proof.maybe_problem(run):
                raise UndrivableError(f"Chunkscope cannot drive {launch.title}. {problem}")
            _proven.add(launch)
        return {**inventory, "version": launch.checkout.label} if launch.checkout else inventory

    def record(
        self, recording: Recording, *, inspect: bool = True, timeout: float | None = None
    ) -> Trace:
        launch = self.launch(max_age=0 if inspect else _SECONDS_BETWEEN_LOOKS)
        inventory = self.inventory_of(launch)
        trace = self._record(launch, inventory, recording, inspect=inspect, timeout=timeout)
        if launch.plugin:
            trace["engine"]["plugin"] = launch.plugin.name
        if checkout := launch.checkout:
            trace["engine"]["checkout"] = {"folder": checkout.folder, "commit": checkout.commit}
        return trace

    def maybe_record_on_our_plugin(self, recording: Recording) -> Trace | None:
        from playground.engines.host.trial import maybe_trial

        return maybe_trial(self, recording)

    def _record(
        self,
        launch: Launch,
        inventory: Inventory,
        recording: Recording,
        *,
        inspect: bool,
        timeout: float | None,
    ) -> Trace:
        watch = current_watch()
        limit = config.time_limit() if timeout is None else timeout
        for plan in self._plans(recording, inventory):
            recorder = Recorder(self, inventory["version"], recording, plan)
            with pool.POOL.borrow(launch) as borrowed, watch.running_on(borrowed) as is_wanted:
                if is_wanted:
                    recorder.run(borrowed, watch, inspect=inspect, timeout=limit)
            watch.check()
            if not recorder.refusal:
                trace = recorder.trace()
                if plan.doubt:
                    trace.setdefault("stand_in", plan.doubt)
                return trace
        names = {"tool": plan.job["tool_parser"], "reasoning": plan.job["reasoning_parser"]}
        what = " with ".join(f"the {name} {kind} parser" for kind, name in names.items() if name)
        raise InputError(f"{self.label} cannot set up {what or 'this run'}: {recorder.refusal}")

    def standalone(self, recording: Recording) -> Standalone:
        # The recording is that of a trace, so a parser that it does not name did not run.
        absent = NO_PARSER if self.capabilities.named_parsers else None
        tool, reasoning = recording.tool_parser or absent, recording.reasoning_parser or absent
        job = self.plan(
            recording._replace(tool_parser=tool, reasoning_parser=reasoning),
            {"version": "", "tool_parsers": [tool or ""], "reasoning_parsers": [reasoning or ""]},
        ).job
        plugin = self.maybe_plugin()
        modules = [self.folder / "driver.py"]
        start = ["load(str(Path(__file__).with_name(PLUGIN)))" if plugin else "load()"]
        if self.imports_torch:
            modules.append(WORKER / "no_torch.py")
            start.insert(0, "install()")
        return Standalone(self.title, self.name, job, tuple(modules), tuple(start), plugin)

    def plan(self, recording: Recording, inventory: Inventory) -> Plan:
        """The job for the driver, with the parsers that the user or else the format names."""
        format = recording.format
        tool, reasoning, notes = self._choose_parsers(recording, inventory)
        lack = None
        usual = self.parsers_for(format).reasoning_parser
        if usual and not (reasoning or recording.reasoning_parser):
            lack = (
                f"The {usual} reasoning parser is missing from {self.title} "
                f"{inventory['version']}, so any reasoning stays in the content."
            )
            notes.append(lack)
        job, input_notes, *_ = make_plan(recording)
        if tool and not self.is_parser_for(format, tool):
            notes.append(
                f"{tool} is not a known parser for {format.name}, so a cut may fall inside one of "
                "its single tokens. Recorded chunks, or its model's tokenizer, give real cuts."
            )
        unfit = job["thinking"] == "closed" and reasoning in self.always_thinking
        if unfit and not recording.reasoning_parser:
            notes.append(f"The output has no reasoning, so {reasoning} was left off.")
            reasoning = None
        if reasoning:
            notes += prompt_notes(job)
        if job["thinking"] == "open" and reasoning in self.need_the_opener:
            notes.append(
                f"The {reasoning} parser does not look for that in the prompt. "
                "Put the opener in the output to see how it reads this reasoning."
            )
        job["tool_parser"], job["reasoning_parser"] = tool, reasoning
        has_reasoning = job["thinking"] in ("open", "model")
        return Plan(job, (*notes, *input_notes), doubt=lack if has_reasoning else None)

    def _plans(self, recording: Recording, inventory: Inventory) -> Iterator[Plan]:
        """The usual plan and, if that is refused, one with only the parser that the user named.

        A parser that we paired with theirs must not be the reason why theirs cannot run.
        """
        plan = self.plan(recording, inventory)
        yield plan
        tool, reasoning = plan.job["tool_parser"], plan.job["reasoning_parser"]
        if not (tool and reasoning) or bool(recording.tool_parser) == bool(
            recording.reasoning_parser
        ):
            return
        theirs, ours = (tool, reasoning) if recording.tool_parser else (reasoning, tool)
        kind = "reasoning" if recording.tool_parser else "tool"
        note = f"{theirs} cannot run with {ours}, the format's {kind} parser, so that was left off."
        alone = recording._replace(
            tool_parser=recording.tool_parser or NO_PARSER,
            reasoning_parser=recording.reasoning_parser or NO_PARSER,
        )
        plan = self.plan(alone, inventory)
        yield plan._replace(notes=(note, *plan.notes))

    def no_parser_for(self, format: Format, why: str | None = None) -> InputError:
        return InputError(
            f"{self.title} has no parser for {format.name}{f': {why}' if why else ''}. "
            f"It has: {', '.join(self.formats())}."
        )

    def _choose_parsers(
        self, recording: Recording, inventory: Inventory
    ) -> tuple[str | None, str | None, list[str]]:
        """The tool and reasoning parsers, and a note if another took the place of the usual."""
        format, usual = recording.format, self.parsers_for(recording.format)
        tools, reasoners = inventory["tool_parsers"], inventory["reasoning_parsers"]
        release, notes = f"{self.title} {inventory['version']}", []
        if name := recording.tool_parser:
            tool = self._registered("tool", name, tools)
        elif not usual.tool_parsers:
            raise self.no_parser_for(format)
        elif not (tool := maybe_first("tool", usual.tool_parsers, tools, self.former_names)):
            raise MissingParserError(
                f"{release} has no parser for {format.name}: {usual.tool_parsers[0]} is missing."
            )
        elif tool != usual.tool_parsers[0]:
            notes.append(f"{release} has no {usual.tool_parsers[0]} tool parser, so {tool} ran.")
        reasoning = usual.reasoning_parser
        if tool and tool.startswith(PLUGIN_PREFIX) and tool in reasoners:
            reasoning = tool
        if name := recording.reasoning_parser:
            reasoning = self._registered("reasoning", name, reasoners)
        elif reasoning:
            reasoning = maybe_first("reasoning", [reasoning], reasoners, self.former_names)
        return tool, reasoning, notes

    def _registered(self, kind: str, name: str, names: list[str]) -> str | None:
        if name == NO_PARSER:
            return None
        if (kind, name) in self.need_their_tokenizer:
            raise InputError(
                f"{self.title}'s {name} {kind} parser is built from its model's own tokenizer, "
                "which Chunkscope does not load, so it cannot run here."
            )
        if found := maybe_first(kind, [name], names, self.former_names):
            return found
        raise no_such_parser(self.label, kind, name, names)

    def status(self) -> EngineStatus:
        status = super().status()
        if status["installed"] and self.capabilities.named_parsers:
            has = status["tool_parsers"]
            wanted = {each.name: self.parsers_for(each).tool_parsers for each in all_formats()}
            status["formats"] = [
                name for name in wanted if maybe_first("tool", wanted[name], has, self.former_names)
            ]
        return status

    def is_parser_for(self, format: Format, tool_parser: str | None) -> bool:
        names = self.parsers_for(format).tool_parsers
        is_former = maybe_first("tool", names, [tool_parser or ""], self.former_names)
        return bool(is_former) or super().is_parser_for(format, tool_parser)
