FROM python:3.14-slim

ENV PYTHONUNBUFFERED=1 XENOWEB_HOME=/data

COPY . /source
RUN pip install --no-cache-dir -c /source/constraints.txt /source \
    && useradd --create-home xenoweb \
    && install -d -o xenoweb /data

USER xenoweb
WORKDIR /data
# Fetched now, so that no container needs the internet to train.
RUN python -c "from modeling.features import fetch; fetch()"

EXPOSE 8000
CMD ["xenoweb", "start", "--host", "0.0.0.0"]
