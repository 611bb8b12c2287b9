"""The local index of documents. It only finds passages: a quote check is what supports a claim."""
