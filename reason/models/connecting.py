"""From settings to a model that can be called."""

from reason.models.model import Model
from reason_contracts.budget import Meter
from reason_contracts.config import Run
from reason_contracts.generation import Completion, Prompt, Tokens


def connect(run: Run, meter: Meter) -> Model:
    import httpx

    def send(prompt: Prompt, seconds: float) -> Completion:
        messages = [
            {"role": "system", "content": prompt.system},
            *({"role": m.role, "content": m.content} for m in prompt.messages),
        ]
        body = {
            "model": run.model,
            "messages": messages,
            "max_tokens": prompt.max_tokens,
            "temperature": prompt.temperature,
            "seed": prompt.seed,
        }
        if prompt.schema:
            body["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": "reply", "strict": True, "schema": prompt.schema},
            }
        reply = httpx.post(f"{run.base_url}/chat/completions", json=body, timeout=seconds, trust_env=False).json()
        usage, choice = reply["usage"], reply["choices"][0]
        tokens = Tokens(usage["prompt_tokens"], usage["completion_tokens"], usage["total_tokens"])
        return Completion(choice["message"]["content"], tokens, choice["finish_reason"] == "length")

    return Model(str(run.provider), str(run.model), send, meter)
