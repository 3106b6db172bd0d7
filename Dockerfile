FROM python:3.13-slim AS build
RUN python -m venv /opt/feedsite
WORKDIR /source
COPY requirements.txt .
RUN /opt/feedsite/bin/pip install --no-cache-dir --requirement requirements.txt
COPY . .
RUN /opt/feedsite/bin/pip install --no-cache-dir --no-deps .

FROM python:3.13-slim
RUN useradd --uid 10001 --user-group feedsite && install -d -o feedsite -g feedsite /data
COPY --from=build /opt/feedsite /opt/feedsite
ENV PATH=/opt/feedsite/bin:$PATH FEEDSITE_DATA=/data
USER 10001:10001
WORKDIR /data
EXPOSE 8000
ENTRYPOINT ["feedsite"]
CMD ["web", "--host=0.0.0.0", "--port=8000"]
