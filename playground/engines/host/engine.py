"""An engine that is a Python package, run in a worker process through its folder's driver."""

import hashlib
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

from parsers.inspection import Format
from playground.engines.host import config, environments, install, pool, worker
from playground.engines.host.jobs import Plan, make_plan, prompt_notes
from playground.engines.host.process import Launch, Releases
from playground.engines.host.recorder import Recorder
from playground.engines.host.watch import current_watch
from playground.model.engine import Capabilities, Engine, Inventory, Standalone
from playground.model.errors import InputError
from playground.model.recording import Recording
from playground.model.trace import Trace

NO_PARSER = "none"
_WORKER = Path(worker.__file__).parent


class HostedEngine(Engine):
    """Its folder has `driver.py` and `state.py`, and `pins.txt` if it is installable."""

    capabilities = Capabilities(
        internals=True, named_parsers=True, installable=True, interpreter=True
    )
    # The drivers follow each server's own code, which changes between minor releases.
    releases: Releases
    # It imports PyTorch, which its parsers never use and its environment lacks.
    imports_torch = True
    # Reasoning parsers that ignore the prompt. A model that does not think is served without them.
    always_thinking: tuple[str, ...] = ()
    # Reasoning parsers that wait for the model to open the block, even if the prompt already has.
    need_the_opener: tuple[str, ...] = ()
    # Parsers that are built from a checkpoint's own tokenizer, as `tool` or `reasoning` and a name.
    need_their_tokenizer: tuple[tuple[str, str], ...] = ()

    @property
    def folder(self) -> Path:
        return Path(__file__).parents[1] / self.name

    @property
    def package(self) -> environments.Package:
        pins = f"pins-{self.version}.txt" if self.version else "pins.txt"
        return environments.Package(self.key, self.title, self.folder / pins)

    def installed(self) -> tuple[Path, Inventory]:
        """The interpreter that has the engine, unless the user names one, and what it has."""
        environment = environments.find(self.package)
        return environment.python, environment.inventory

    def inventory(self) -> Inventory:
        if self._maybe_plugin() or config.python_for(self.key):
            return pool.POOL.inventory(self._launch())
        return self.installed()[1]

    def record(
        self, recording: Recording, *, inspect: bool = True, timeout: float | None = None
    ) -> Trace:
        launch, inventory, watch = self._launch(), self.inventory(), current_watch()
        limit = config.time_limit() if timeout is None else timeout
        for plan in self._plans(recording, inventory):
            recorder = Recorder(self, inventory["version"], recording, plan)
            with pool.POOL.borrow(launch) as borrowed, watch.running_on(borrowed) as is_wanted:
                if is_wanted:
                    recorder.run(borrowed, watch, inspect=inspect, timeout=limit)
            watch.check()
            if not recorder.refusal:
                return recorder.trace()
        names = {"tool": plan.job["tool_parser"], "reasoning": plan.job["reasoning_parser"]}
        what = " with ".join(f"the {name} {kind} parser" for kind, name in names.items() if name)
        raise InputError(f"{self.title} cannot set up {what or 'this run'}: {recorder.refusal}")

    def install(self, *, force: bool = False) -> Iterator[str]:
        if not self.capabilities.installable:
            return super().install()
        return install.install(self.package, self._launch_in, force=force)

    def standalone(self, recording: Recording) -> Standalone:
        # The recording is that of a trace, so a parser that it does not name did not run.
        absent = NO_PARSER if self.capabilities.named_parsers else None
        tool, reasoning = recording.tool_parser or absent, recording.reasoning_parser or absent
        job = self.plan(
            recording._replace(tool_parser=tool, reasoning_parser=reasoning),
            {"version": "", "tool_parsers": [tool or ""], "reasoning_parsers": [reasoning or ""]},
        ).job
        plugin = self._maybe_plugin()
        modules = [self.folder / "driver.py"]
        start = ["load(str(Path(__file__).with_name(PLUGIN)))" if plugin else "load()"]
        if self.imports_torch:
            modules.append(_WORKER / "no_torch.py")
            start.insert(0, "install()")
        return Standalone(self.title, self.name, job, tuple(modules), tuple(start), plugin)

    def plan(self, recording: Recording, inventory: Inventory) -> Plan:
        """The job for the driver, with the parsers that the user or else the format names."""
        format = recording.format
        tool, reasoning = self._choose_parsers(recording, inventory)
        job, input_notes, _ = make_plan(recording)
        notes = []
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
        return Plan(job, (*notes, *input_notes))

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
    ) -> tuple[str | None, str | None]:
        usual = self.parsers_for(recording.format)
        tool, reasoning = next(iter(usual.tool_parsers), None), usual.reasoning_parser
        if name := recording.tool_parser:
            tool = self._registered("tool", name, inventory["tool_parsers"])
        elif not tool:
            raise self.no_parser_for(recording.format)
        if name := recording.reasoning_parser:
            reasoning = self._registered("reasoning", name, inventory["reasoning_parsers"])
        return tool, reasoning

    def _registered(self, kind: str, name: str, names: list[str]) -> str | None:
        if name == NO_PARSER:
            return None
        if (kind, name) in self.need_their_tokenizer:
            raise InputError(
                f"{self.title}'s {name} {kind} parser is built from its model's own tokenizer, "
                "which Chunkscope does not load, so it cannot run here."
            )
        if name in names:
            return name
        guess = "".join(f" Did you mean {close}?" for close in get_close_matches(name, names, 1))
        raise InputError(
            f"{self.title} has no {kind} parser named {name!r}.{guess} "
            f"It has: {', '.join([*names, NO_PARSER])}."
        )

    def has_plugin(self) -> bool:
        return self._maybe_plugin() is not None

    def _maybe_plugin(self) -> Path | None:
        return config.plugin_for(self.name) if self.capabilities.plugins else None

    def _launch(self) -> Launch:
        plugin = self._maybe_plugin()
        return self._launch_in(config.python_for(self.key) or self.installed()[0], plugin)

    def _launch_in(self, python: Path, plugin: Path | None = None) -> Launch:
        torch = "stand-in" if self.imports_torch else "none"
        arguments = (_WORKER / "boot.py", self.name, torch, *([plugin] if plugin else []))
        revision = hashlib.sha256(plugin.read_bytes()).hexdigest() if plugin else ""
        return Launch(
            self.key,
            self.title,
            python,
            tuple(map(str, arguments)),
            self.releases,
            plugin,
            revision,
        )
