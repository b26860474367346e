"""login.py URL: logs in to the dashboard with the password on standard input, and prints the page that follows."""

import os
import shutil
import sys
import tempfile

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

with tempfile.TemporaryDirectory() as profile:
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or sys.exit("install chromium")
    options.accept_insecure_certs = True
    for flag in (
        "headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
        "disable-component-update", "disable-sync", "no-proxy-server", "window-size=1400,1000",
        f"user-data-dir={profile}", *(["no-sandbox"] if os.geteuid() == 0 else []),
    ):
        options.add_argument("--" + flag)
    with webdriver.Chrome(options=options, service=Service(shutil.which("chromedriver"))) as browser:
        browser.implicitly_wait(60)
        browser.get(sys.argv[1])
        browser.find_element(By.CSS_SELECTOR, "input#username").send_keys("admin")
        browser.find_element(By.CSS_SELECTOR, "input#password").send_keys(sys.stdin.read() + "\n")
        WebDriverWait(browser, 60).until(
            lambda b: "login" not in b.current_url and "Cluster" in b.find_element(By.TAG_NAME, "body").text)
        print(browser.current_url, browser.find_element(By.TAG_NAME, "body").text)
